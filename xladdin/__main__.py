"""`python -m xladdin`, for when the command is not on the PATH."""

from xladdin.cli import main

if __name__ == "__main__":
    main()
