"""The shipped sounds and instructions; a package only so that the wheel carries them."""
