"""Records the demo, from which `make demo` exports the README's picture."""

import shosa
from shosa.paths import ASSETS
from shosa.scenes.files import Shot

DEMO = ASSETS / "recordings" / "demo.shosa"

with shosa.Stage("room", 3, DEMO, overwrite=True) as stage:
    assert stage.journal
    stage.journal.note_camera(Shot((0.05, 0.93, -0.1), yaw=0.0, pitch=0.15, distance=4.1))
    hana = stage.add_agent("hana", at=(-2.9, -2.6), facing=0.7)
    ren = stage.add_agent("ren", at=(0.65, -0.05), facing=-0.3)

    hana.set_adverbs(**shosa.EMOTIONS["happy"])
    hana.go_to(-0.55, -0.3, facing=0.35, run=True)
    stage.step(1.7)
    hana.play("wave", hold=True)
    stage.step(0.6)
    ren.play("bow")
    stage.step(1.4)
    hana.play("show-width", hold=True)  # cuts into the wave
    hana.set_adverbs(size=-1)
    stage.step(1.0)
    hana.set_adverbs(size=1)
    stage.step(0.7)
    ren.say("We both gesture as we talk.")
    stage.step(0.5)
    hana.stop()
    stage.step(1.7)
    ren.play("think")
    hana.set_adverbs(**shosa.EMOTIONS["sad"])
    hana.play("shrug")
    stage.step(1.9)
    for agent, verb in ((hana, "cheer"), (ren, "clap")):
        agent.set_adverbs(**shosa.EMOTIONS["happy"])
        agent.play(verb)
    stage.step(2.9)
