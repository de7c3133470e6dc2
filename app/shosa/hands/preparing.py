"""Compiles the reach's solver, which is otherwise done when it is first needed."""

import numpy as np

from shosa.anim.base_pose import BASE_POSE
from shosa.ik.build import BUILD
from shosa.ik.reach import pose
from shosa.ik.reach.chain import CHAIN
from shosa.motion.channels import ANGLES, COUNT, SUPPORT_COUNT
from shosa.motion.jit import records
from shosa.motion.skeleton import BONE_COUNT
from shosa.verbs.support.couplings import respond
from shosa.verbs.support.layer import add_to_one


def prepare_solver() -> None:
    chain, build, base_pose = (records(1, row) for row in (CHAIN, BUILD, BASE_POSE))
    body = np.zeros((BONE_COUNT, 4)), np.zeros((BONE_COUNT, 3)), np.zeros((BONE_COUNT, 4))
    pose.reach(chain, build, np.zeros((0, 7)), base_pose, np.zeros(ANGLES), *body)
    respond(np.zeros((1, 4, 2, 3)), 0.0, np.zeros((1, SUPPORT_COUNT)))
    add_to_one(np.zeros(COUNT), base_pose, 0, np.zeros(COUNT))
