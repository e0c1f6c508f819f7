from lisd_cli.main import main

main()
