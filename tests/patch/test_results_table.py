from pathlib import Path

import numpy as np
import pytest
from support import as_csv, random_shapes

from softmorph import patch
from softmorph.errors import InputError
from softmorph.patch.surrogate import ResultsTable
from softmorph.patch.surrogate.samples import lengths_of

STRAIN = np.arange(1, 31) * 0.005
LENGTHS = lengths_of(random_shapes(40, seed=3))


def made_up(lengths):
    """Poisson's ratios and stresses in MPa that depend on the ratios alone."""
    ligament, amplitude = (lengths[:, 1:] / lengths[:, :1]).T[..., None]
    return ligament - 3 * amplitude * (1 - STRAIN), ligament**2 / amplitude * STRAIN


def wide(lengths):
    poisson, stress_mpa = made_up(lengths)
    header = ",".join(["lambda,t,A", *(f"feature{n}" for n in range(1, 61))])
    return as_csv(header, *lengths.round(5).T, *poisson.T, *1000 * stress_mpa.T)


def test_rescaled_twins_stay_in_one_fold(write):
    lengths = np.vstack([LENGTHS * factor for factor in (1, 1 / 3, 2.7)])
    samples = ResultsTable.read(write(wide(lengths)), stress_unit="kPa").samples.shuffled(0)
    folds = samples.split(0.1, 0.2)
    assert [len(fold.shapes) for fold in folds] == [84, 12, 24]
    curves = [{tuple(row.round(6)) for row in fold.poisson} for fold in folds]
    assert [len(each) for each in curves] == [28, 4, 8]
    assert len(set.union(*curves)) == 40


def test_a_wide_table_is_learned_and_bounds_its_predictions(run, write):
    table = write(wide(np.vstack([LENGTHS, 2 * LENGTHS])))
    assert "--stress-unit" in run("patch learn --out m.json --table", table).err
    learned = run("patch learn --json --out m.json --stress-unit kPa --table", table).json
    assert (learned["simulations"], learned["test"]["designs"]) == (80, 8)
    model, inside = patch.Model.read("m.json"), np.array([[140, 9, 10.0]])
    poisson, stress_mpa = made_up(inside)
    predicted = model.predict(patch.Sinusoid(*inside[0]))
    assert predicted.poisson == pytest.approx(poisson[0], abs=0.005)
    assert predicted.stress_mpa == pytest.approx(stress_mpa[0], rel=0.02)
    with pytest.raises(InputError, match=r"ligament/wavelength is 0\.45, .* table\.csv covers"):
        model.predict(patch.Sinusoid(10, 4.5, 0.2))
    least = (LENGTHS[:, 1:] / LENGTHS[:, :1]).min(axis=0)
    with pytest.raises(InputError, match="but not together"):
        model.predict(patch.Sinusoid(1, *1.001 * least))


def test_what_a_sweep_writes_is_read_back_without_its_failures(run, write):
    lengths = np.vstack([LENGTHS[:13], [4, 1, 2]])
    patches = write(as_csv("lambda,t,A", *lengths.T))
    swept = run("patch sweep --json --material silk --steps 5 --jobs 1 --out s.csv", patches).json
    lines = Path("s.csv").read_text().splitlines(keepends=True)
    table = ResultsTable.read(write("".join(lines[:4] + lines[6:]), "stopped.csv"))
    assert table.strain == pytest.approx(np.arange(1, 6) * 0.03)
    stresses = [row["stress_mpa"] for row in swept["results"][1:13]]
    assert table.samples.stress_mpa == pytest.approx(np.array(stresses), rel=1e-5)
    (reason,) = table.left_out
    assert "row 2: Its curves end at 9.0%" in reason


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (wide(LENGTHS), "--stress-unit mm", "such as MPa"),
        (wide(LENGTHS), "--stress-unit kPa --samples 20", "Leave out --samples"),
        (wide(np.outer(np.arange(1, 20), LENGTHS[0])), "--stress-unit kPa", "1 usable shapes"),
        ("lambda,t,A,x\n9,1,0.5,1\n", "", "no 'strain' column"),
        ("lambda,t,A,strain,poisson,stress (MPa)\n9,1,0.5,15,-0.3,1\n", "", "'strain (%)'"),
        ("lambda,t,A,strain,poisson,stress (MPa)\n9,1,0.5,0.1,-0.3,1\n", "", "of 1 patches"),
        ("lambda,t,A,strain,poisson,stress (Pa)\n9,1,1,1,0,1\n", "--stress-unit kPa", "not in kPa"),
    ],
    ids=["unit", "samples", "twins", "form", "percent", "few", "two units"],
)
def test_a_bad_table_is_explained(run, write, text, options, message):
    outcome = run(f"patch learn --out m.json {options} --table", write(text))
    assert outcome.code == 2
    assert message in outcome.err


def test_the_papers_ansys_results_are_learned(shared_data):
    table = ResultsTable.read(shared_data / "patch/ansys_145_designs.csv", stress_unit="kPa")
    scores = table.learn().test
    assert len(table.samples.shapes) == 145
    assert min(scores["r2_poisson"], scores["r2_stress"]) > 0.995
