"""Squares numbers on a device of the type named. Prints its platform, and how many are right."""

import sys

import numpy
import pyopencl

SOURCE = "kernel void square(global uint *n) { size_t i = get_global_id(0); n[i] *= n[i]; }"

context = pyopencl.Context(dev_type=getattr(pyopencl.device_type, sys.argv[1]))
queue = pyopencl.CommandQueue(context)
numbers = numpy.arange(1024, dtype=numpy.uint32)
squares = numpy.zeros_like(numbers)
buffer = pyopencl.Buffer(context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
pyopencl.Program(context, SOURCE).build().square(queue, numbers.shape, None, buffer)
pyopencl.enqueue_copy(queue, squares, buffer)
print(context.devices[0].platform.name, numpy.sum(squares == numbers * numbers), sep="\t")
