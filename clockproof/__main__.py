from clockproof.cli import main

main()
