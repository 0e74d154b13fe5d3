"""Ask base R."""

import shutil
import subprocess

import pytest


def run_r(code, folder=None):
    """What the code prints."""
    if not shutil.which("Rscript"):
        pytest.skip("needs Rscript")
    done = subprocess.run(
        ["Rscript", "--vanilla", "-"], input=code, cwd=folder, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def r_numbers(expression, after="", folder=None):
    """The value of an expression, once the code `after` has run."""
    printed = run_r(f'{after}\ncat("\\n", format({expression}, digits = 17))', folder)
    return [float(number) for number in printed.splitlines()[-1].split()]
