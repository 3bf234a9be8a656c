import sys

from clusterlab.algorithms.warmup import warm_up
from clusterlab.jit.compiler import Kernel


def test_warming_up_compiles_every_kernel_of_the_algorithms():
    warm_up()
    rooms = "clusterlab.algorithms.", "clusterlab.geometry."
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(rooms)]
    values = [value for module in modules for value in vars(module).values()]
    kernels = [value for value in values if isinstance(value, Kernel)]
    parts = {name for each in kernels for name in each.function.__code__.co_names}
    outermost = [each for each in kernels if each.__name__ not in parts]
    assert outermost
    assert [each.__name__ for each in outermost if not each.is_compiled] == []
