"""Simple Large-Scale Combat, from Dungeon!"""
