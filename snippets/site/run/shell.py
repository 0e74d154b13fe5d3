"""A notebook's shell commands, which fail if any part fails.

A shell judges a pipeline by its last command, so `cat missing.txt | wc -l` would publish a 0.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

# A pipeline is judged before the next command, or as its shell or subshell ends. Status 141 means
# that a later command, such as `head`, had read enough. With pipefail that would count as false.
_STRICT = """unset BASH_ENV
set -o errexit -o functrace
judge() {
  while [ $# -gt 2 ]; do  # the last argument only keeps $_ as it was
    case $1 in 0 | 141) shift ;; *) exit "$1" ;; esac
  done
}
before_command() {
  judge "$@"
  [ "$judged" = $BASH_SUBSHELL ] || trap 'judge "${PIPESTATUS[@]}" "$_"' EXIT
  judged=$BASH_SUBSHELL
}
judged=
trap 'before_command "${PIPESTATUS[@]}" "$_"' DEBUG
"""


def make_strict(ipython: Any, scratch: Path) -> None:
    """For `!command`, `lines = !command`, `%%bash` and `%%sh`."""
    if os.name != "posix" or not shutil.which("bash"):
        return
    (scratch / "strict.sh").write_text(_STRICT)
    bash = ["env", f"BASH_ENV={scratch / 'strict.sh'}", "bash"]

    def run(command: str) -> tuple[str, str, int]:
        done = subprocess.run(
            [*bash, "-c", command], input="", capture_output=True, errors="replace", check=False
        )
        return done.stdout, done.stderr, done.returncode

    def system(command: str) -> None:
        printed, complaints, status = run(ipython.var_expand(command, depth=1))
        print(printed + complaints, end="")
        if status:
            raise subprocess.CalledProcessError(status, command)

    def script(flags: str, cell: str) -> Any:
        return ipython.find_cell_magic("script")(f"{shlex.join(bash)} {flags}", cell)

    ipython.system = system
    vars(sys.modules["IPython.core.interactiveshell"])["get_output_error_code"] = run
    for name in ("bash", "sh"):
        ipython.register_magic_function(script, "cell", name)
