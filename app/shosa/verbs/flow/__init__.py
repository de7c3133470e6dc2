"""FLOW and ADM (Dadamo 1988): motion that mixes keys with physics. See `docs/flow.md`."""
