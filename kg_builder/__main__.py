"""`python -m kg_builder` is the kg-build command."""

from kg_builder.cli.main import main

main(prog_name="kg-build")
