"""The Set Covering Machines' compiled searches."""
