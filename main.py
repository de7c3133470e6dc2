"""Start Shosa from a checkout."""

from shosa.cli import main

if __name__ == "__main__":
    main()
