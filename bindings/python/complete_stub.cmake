# Adds the annotations that nanobind leaves out of a stub, and a strict type checker asks for.
file(READ ${FROM} stub)
string(REGEX REPLACE "os\\.PathLike([^[])" "os.PathLike[str]\\1" stub "${stub}")
string(REPLACE "**fields)" "**fields: object)" stub "${stub}")
file(WRITE ${TO} "${stub}")
