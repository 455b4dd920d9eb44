"""`softmorph patch`"""

import cyclopts

from softmorph.cli.patch import comparing, designing, learning, simulating

app = cyclopts.App(name="patch", help="Simulate and design auxetic patches.")
for command in (
    designing.design,
    simulating.simulate,
    simulating.sweep,
    comparing.compare,
    learning.learn,
    learning.predict,
    learning.explain,
):
    app.command(command)
