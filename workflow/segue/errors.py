class InputError(Exception):
    """A fault that the user can mend. Its message is shown alone, without a traceback."""
