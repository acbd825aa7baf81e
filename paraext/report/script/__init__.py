"""The modules of the page's script, which `report/frame.py` joins."""
