"""Records the demo, from which `make demo` exports the README's picture."""

import shosa
from shosa.paths import ASSETS
from shosa.scenes.files import Shot

DEMO = ASSETS / "recordings" / "demo.shosa"

with shosa.Stage("room", 3, DEMO, overwrite=True) as stage:
    assert stage.journal
    stage.journal.note_camera(Shot((0.05, 0.93, -0.1), yaw=0.0, pitch=0.15, distance=4.1))
    hana = stage.add_agent("hana", at=(-1.55, -0.9), facing=0.6)
    ren = stage.add_agent("ren", at=(0.65, -0.25), facing=-0.2)

    hana.set_adverbs(**shosa.EMOTIONS["happy"])
    hana.go_to(-0.45, 0.1, facing=0.15)
    stage.step(0.6)
    hana.play("wave", hold=True)
    stage.step(0.9)
    ren.play("bow")
    stage.step(1.5)
    hana.play("show-width", hold=True)  # cuts into the wave
    hana.set_adverbs(size=-1)
    stage.step(1.0)
    ren.play("present", target=(-0.9, 1.15, 0.8))
    hana.set_adverbs(size=1)
    stage.step(1.3)
    ren.play("think")
    hana.set_adverbs(**shosa.EMOTIONS["sad"])
    hana.play("shrug")
    stage.step(2.0)
    for agent, verb in ((hana, "cheer"), (ren, "clap")):
        agent.set_adverbs(**shosa.EMOTIONS["happy"])
        agent.play(verb)
    stage.step(2.9)
