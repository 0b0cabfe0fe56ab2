"""The shipped experiment and model files; a package only so that the wheel carries them."""
