"""Prints a C program that prints each struct's size and offsets, under their names in C#."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "bindings/csharp"))
from spelling import STRUCTS, pascal, type_of

print("#include <stdio.h>\n#include <throng/io.h>\nint main(void) {")
for name, struct in STRUCTS.items():
    print(f'printf("{type_of(name)} %zu\\n", sizeof({name}));')
    for field in struct.fields:
        print(f'printf("{type_of(name)}.{pascal(field.name)} %zu\\n", offsetof({name}, {field.name}));')
print("}")
