#!/usr/bin/env python
import sys

from campaign.project.command import manage

if __name__ == "__main__":
    manage(sys.argv)
