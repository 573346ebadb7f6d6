from scmsweep.cli import main

main(prog_name="scmsweep")
