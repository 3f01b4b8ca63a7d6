"""/dev/kfd and its topology, where ROCm finds AMD's GPUs. Node 0 is the processor."""

import os
from pathlib import Path

from .files import link, make_node, write, write_numbers
from .gpu import Gpu
from .models import Amd

KFD_MAJOR = 235
FIRST_GPU_ID = 1000


def add_link(nodes: Path, source: int, index: int, target: int) -> None:
    path = nodes / f"{source}/io_links/{index}/properties"
    ends = dict(node_from=source, node_to=target)
    write_numbers(path, type=2, version_major=0, version_minor=0, **ends, weight=20, flags=1)


def add_memory(node: Path, heap_type: int, mebibytes: int, width: int, clock: int) -> None:
    heap = dict(heap_type=heap_type, size_in_bytes=mebibytes << 20, flags=0)
    write_numbers(node / "mem_banks/0/properties", **heap, width=width, mem_clk_max=clock)


def add_processor(node: Path, gpu_count: int) -> None:
    write(node / "gpu_id", 0)
    write_numbers(
        node / "properties",
        cpu_cores_count=os.cpu_count() or 1,
        simd_count=0,
        mem_banks_count=1,
        caches_count=0,
        io_links_count=gpu_count,
        p2p_links_count=0,
        cpu_core_id_base=0,
        gfx_target_version=0,
        vendor_id=0,
        device_id=0,
        location_id=0,
        domain=0,
        drm_render_minor=0,
        max_engine_clk_ccompute=3000,
    )
    add_memory(node, 0, 16384, 64, 3200)


def add_gpu(node: Path, gpu: Gpu, model: Amd, number: int, partition: int) -> None:
    simds = 2 if model.graphics_version >> 16 >= 10 else 4
    first_simd = 0x80001000 + number * 0x1000
    write(node / "gpu_id", FIRST_GPU_ID + number)
    write_numbers(
        node / "properties",
        cpu_cores_count=0,
        simd_count=model.engines * model.arrays * model.units * simds,
        mem_banks_count=1,
        caches_count=2,
        io_links_count=1,
        p2p_links_count=0,
        simd_id_base=first_simd,
        max_waves_per_simd=32 // simds,
        lds_size_in_kb=64,
        wave_front_size=16 * simds,
        array_count=model.engines * model.arrays,
        simd_arrays_per_engine=model.arrays,
        cu_per_simd_array=model.units,
        simd_per_cu=simds,
        max_slots_scratch_cu=32,
        gfx_target_version=model.target_version,
        vendor_id=model.vendor,
        device_id=model.device,
        location_id=gpu.bus << 8 | gpu.slot << 3 | gpu.function | partition,
        domain=gpu.domain,
        drm_render_minor=gpu.render_minors[partition],
        num_sdma_engines=2,
        num_sdma_queues_per_engine=8,
        num_cp_queues=8,
        max_engine_clk_fcompute=2200,
        local_mem_size=0,
        fw_version=118,
        capability=0x2280 | model.asic_revision << 22,
        sdma_fw_version=83,
        unique_id=model.has_serial * (0x5A3C9E1F00D4B700 + (gpu.domain << 16) + gpu.bus),
        num_xcc=1,
        max_engine_clk_ccompute=3000,
    )
    add_memory(node, 1, model.vram_mib, 256, 1000)
    for index, kibibytes in enumerate([16, 4096]):
        cache = dict(processor_id_low=first_simd, level=index + 1, size=kibibytes)
        path = node / f"caches/{index}/properties"
        write_numbers(path, **cache, cache_line_size=64, type=9, sibling_map=1)


def describe_topology(root: Path, gpus: list[Gpu]) -> None:
    cards = [(gpu, gpu.model) for gpu in gpus if isinstance(gpu.model, Amd)]
    amds = [(gpu, model, part) for gpu, model in cards for part in range(model.partitions)]
    if not amds:
        return
    device = root / "sys/devices/virtual/kfd/kfd"
    topology, nodes = device / "topology", device / "topology/nodes"
    write(topology / "generation_id", len(amds))
    write_numbers(topology / "system_properties", platform_oem=0, platform_id=0, platform_rev=0)
    add_processor(nodes / "0", len(amds))
    for number, (gpu, model, partition) in enumerate(amds):
        add_gpu(nodes / str(number + 1), gpu, model, number, partition)
        add_link(nodes, number + 1, 0, 0)
        add_link(nodes, 0, number, number + 1)
    link(root / "sys/class/kfd/kfd", device)
    make_node(root / "dev/kfd", KFD_MAJOR, 0, gpu_count=len(amds), first_gpu_id=FIRST_GPU_ID)
