"""What a hook knows beyond one call: the files on disk, the steps taken, the end of a turn."""
