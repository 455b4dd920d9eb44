import numpy as np
import pytest
from support import as_csv, neo_hookean_stress

from softmorph import materials
from softmorph.errors import InputError

STRAIN = np.linspace(0, 0.8, 41)
STRESS = neo_hookean_stress(0.5, STRAIN)
PRESSED = -neo_hookean_stress(0.5, -STRAIN / 2)
SIZES = "Width (mm),4\nThickness,2000,µm\nLength (mm),80\nGauge length (mm),25\n\n"
HEADER = "strain,stress (MPa)"

FORMS = {
    "percent and kPa": as_csv("Strain (%),Stress (kPa)", 100 * STRAIN, 1000 * STRESS),
    "stretch": as_csv("stretch,stress (MPa)", 1 + STRAIN, STRESS),
    "true": as_csv("True strain,True stress (MPa)", np.log1p(STRAIN), STRESS * (1 + STRAIN)),
    "force": SIZES + as_csv("Time (s),Extension (mm),Load (N)", STRAIN, 25 * STRAIN, 8 * STRESS),
    "units over names": SIZES + as_csv("Strain (mm),Force (N/mm2)", 25 * STRAIN, STRESS),
    "not zeroed": SIZES + as_csv("Position (mm),Force (kN)", 100 + 25 * STRAIN, 0.008 * STRESS),
    "preload": as_csv(HEADER, STRAIN, STRESS + 0.03),
    "backwards": as_csv(HEADER, STRAIN[::-1], STRESS[::-1]),
    "cyclic": as_csv(
        HEADER, [*STRAIN, *STRAIN[::-1], *STRAIN], [*STRESS, *0.7 * STRESS[::-1], *0.8 * STRESS]
    ),
    "lost decimal": as_csv(HEADER, STRAIN * np.where(np.arange(41) == 20, 10, 1), STRESS),
    "stacked": as_csv(HEADER, [*STRAIN, *STRAIN], [*0.9 * STRESS, *1.1 * STRESS]),
    "side by side": as_csv(
        "strain,stress 1 (MPa),stress 2 (MPa)", STRAIN, 0.9 * STRESS, 1.1 * STRESS
    ),
    "with spread": as_csv("strain,stress (MPa),stress std (MPa)", STRAIN, STRESS, 0.1 * STRESS),
    "negative compression": as_csv(HEADER, -STRAIN / 2, -PRESSED),
    "positive compression": as_csv(
        "Compressive strain,Compressive stress (MPa)", STRAIN / 2, PRESSED
    ),
    "rheometer": "Diameter (mm),8\n"
    + as_csv("Normal force (N),Gap (um)", PRESSED * 16 * np.pi, 5000 * (1 - STRAIN / 2)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_modulus(form, write):
    assert materials.fit(write(FORMS[form])).young_mpa == pytest.approx(1.5, rel=1e-4)


def test_the_earliest_break_limits_the_material(write):
    broken = write(as_csv(HEADER, STRAIN, np.where(STRAIN > 0.51, 0.01, STRESS)), "broken.csv")
    material = materials.fit(broken, write(as_csv(HEADER, STRAIN, STRESS)))
    assert material.tested_range == pytest.approx((0, 0.5))
    assert material.young_mpa == pytest.approx(1.5)
    assert "breaking strain" in material.cautions(-0.1, 0.55)[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_csv("Displacement (mm),Force (N)", STRAIN, STRESS), "--gauge"),
        (as_csv("strain,stress", STRAIN, STRESS), "has no unit"),
        (as_csv("strain,temperature", STRAIN, STRESS), "no stress or force column"),
        (as_csv(HEADER, 100 * STRAIN, STRESS), "percent or a fraction"),
        (as_csv(HEADER, STRAIN, 0 * STRESS), "no loading curve"),
        (as_csv(HEADER, STRAIN, np.where(STRAIN == 0.4, np.nan, STRESS)), "row 22"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_missing_is_named(text, message, write):
    with pytest.raises(InputError, match=message):
        materials.fit(write(text))


def test_the_zwick_film_yields_and_breaks_at_its_stated_peak(shared_data):
    film = materials.fit(shared_data / "tests/zwick_film_tension_german.csv")
    assert max(film.curves[0].stress_mpa) == pytest.approx(37.9483, abs=1e-4)
    assert film.tested_range[1] == pytest.approx(3.06402, abs=1e-4)
    assert film.law == "measured"
    assert film.young_mpa == pytest.approx(1127.12, rel=0.1)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("soro_Dragon_Skin_20.csv", {}),
        ("soro_Ecoflex_00-30.csv", {}),
        ("instron_bluehill_silicone30a.csv", {"gauge": 110, "width": 30, "thickness": 2.65}),
    ],
)
def test_real_silicones_get_a_rubber_law_over_a_patchs_range(shared_data, name, sizes):
    silicone = materials.fit(shared_data / "tests" / name, **sizes).fitted_for(0.3)
    assert silicone.law != "measured"
    assert silicone.r2 > 0.98


def test_a_file_without_a_header_takes_its_columns_from_the_user(shared_data):
    path = shared_data / "rubber/treloar_ut.txt"
    stress, stretch = np.loadtxt(path).T
    basis = stretch - stretch**-2
    rubber = materials.fit(path, columns=["stress (MPa)", "stretch"], law="neo-hookean")
    assert rubber.parameters["mu"] == pytest.approx(basis @ stress / (basis @ basis))
