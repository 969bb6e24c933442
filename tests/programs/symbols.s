# Hand-written code, with the kinds of symbol that compilers do not make. It is never run, so the
# bytes are no instructions, and it assembles for any architecture.
        .text
        .globl  start
start:  .fill   16
sizeless:
        .fill   16

        .type   sized, %function
        .globl  sized, __sized_alias
        .type   __sized_alias, %function
__sized_alias:
sized:  .fill   8
label_inside:
        .fill   8
        .type   nested, %function
nested: .fill   8
        .size   nested, 8
        .fill   8
        .size   sized, 32
        .fill   16

        .irp    name, _mcount, neighbour, __mcount_internal, split, split.part.0, split.part.0.cold, split.llvm.77, dotted.name
        .type   \name, %function
\name:  .fill   16
        .size   \name, 16
        .endr
