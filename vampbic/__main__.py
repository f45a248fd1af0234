from vampbic.cli import main

main()
