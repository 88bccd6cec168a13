from appsetctl.cli.main import main

main()
