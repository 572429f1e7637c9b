"""`python -m campaign` is the `marchwarden` command, for a shortcut that names pythonw.exe."""

from campaign.project.command import main

if __name__ == "__main__":
    main()
