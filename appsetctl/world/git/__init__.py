"""Git repositories, read without the git program."""
