# The toolchain for x86-64 Linux, on such a machine.
set(ANIMSTEP_DEBIAN_ARCHITECTURE amd64)
