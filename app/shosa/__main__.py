"""`python -m shosa`."""

from shosa.cli import main

main()
