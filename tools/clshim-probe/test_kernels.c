#include "clshim-probe/test_kernels.h"

#include "clshim-probe/channel.h"
#include "system/probe_process.h"

/* These constants describe the kernels' source below, and must change with it. */
enum { CHAINS = 8, STEPS_PER_ROUND = 8, FLOPS_PER_STEP = 4, READS_PER_ITEM = 16, STARTS = 1024 };
#define SCRAMBLE 2654435761U

/* The kernels, in OpenCL C 1.0. A step turns x into 2x + 1, and that into x + 1. This is exact in
 * any rounding mode, fused or not, and the compiler cannot see the factors. The chains are
 * independent, to fill a processor's pipelines. The salt changes with each batch, so that stale
 * output is not taken for a right answer. */
static const char source[] =
    "#define STEP(x) x = x * a + b; x = x * c + c;\n"
    "#define STEPS STEP(x0) STEP(x1) STEP(x2) STEP(x3) STEP(x4) STEP(x5) STEP(x6) STEP(x7)\n"
    "__kernel void compute(__global uint *out, uint salt, uint rounds, float a, float b, float c)\n"
    "{\n"
    "    union { FLOATS all; float lane[FLOAT_LANES]; } v;\n"
    "    for (uint i = 0; i < FLOAT_LANES; i++)\n"
    "        v.lane[i] = (float)((uint)get_global_id(0) % 1024 + 8 * i);\n"
    "    FLOATS x0 = v.all, x1 = x0 + b, x2 = x1 + b, x3 = x2 + b;\n"
    "    FLOATS x4 = x3 + b, x5 = x4 + b, x6 = x5 + b, x7 = x6 + b;\n"
    "    for (uint i = 0; i < rounds; i++) {\n"
    "        STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS\n"
    "    }\n"
    "    v.all = x0 + x1 + x2 + x3 + x4 + x5 + x6 + x7;\n"
    "    for (uint i = 0; i < FLOAT_LANES; i++)\n"
    "        salt += (uint)v.lane[i];\n"
    "    out[get_global_id(0)] = salt;\n"
    "}\n"
    "__kernel void fill(__global uint *data)\n"
    "{\n"
    "    data[get_global_id(0)] = (uint)get_global_id(0) * 2654435761U;\n"
    "}\n"
    "#define READ4(i) p[(i) * n] + p[(i + 1) * n] + p[(i + 2) * n] + p[(i + 3) * n]\n"
    "__kernel void gather(__global uint *out, uint salt, __global const UINTS *data)\n"
    "{\n"
    "    size_t n = get_local_size(0);\n"
    "    __global const UINTS *p = data + get_group_id(0) * n * 16 + get_local_id(0);\n"
    "    union { UINTS all; uint lane[UINT_LANES]; } v;\n"
    "    v.all = READ4(0) + READ4(4) + READ4(8) + READ4(12);\n"
    "    for (uint i = 0; i < UINT_LANES; i++)\n"
    "        salt += v.lane[i];\n"
    "    out[get_global_id(0)] = salt;\n"
    "}\n";

/* One kernel and the size of its batches, which start small enough for a simulator. */
struct workload {
    cl_kernel kernel;
    cl_kernel fill; /* the kernel that makes the input, or NULL */
    cl_uint (*answer)(const struct workload *workload, cl_uint item);
    cl_uint lanes, group, most_items, most_rounds;
    cl_uint work_per_lane; /* operations or bytes, in one round */
    cl_uint items, rounds, launches, filled_items;
};

struct output {
    cl_mem buffer;
    cl_uint *copy;
    cl_uint salt;
};

#define SET_ARGUMENT(session, kernel, index, type, value)                                          \
    SESSION_CALL(session, clSetKernelArg, kernel, index, sizeof(type), &(type){value})

static cl_uint sum_below(cl_uint count)
{
    return count * (count - 1) / 2;
}

static cl_uint compute_answer(const struct workload *workload, cl_uint item)
{
    cl_uint values = CHAINS * workload->lanes;
    return values * (item % STARTS + workload->rounds * STEPS_PER_ROUND) + sum_below(values);
}

static cl_uint gather_answer(const struct workload *workload, cl_uint item)
{
    cl_uint group = workload->group, lanes = workload->lanes;
    cl_uint first = (item - item % group) * READS_PER_ITEM + item % group;
    cl_uint vector_indexes = READS_PER_ITEM * first + sum_below(READS_PER_ITEM) * group;
    return (vector_indexes * lanes * lanes + READS_PER_ITEM * sum_below(lanes)) * SCRAMBLE;
}

static void launch(const struct test_session *session, cl_kernel kernel, size_t items, size_t group)
{
    SESSION_CALL(session, clEnqueueNDRangeKernel, session->queue, kernel, 1, NULL, &items, &group,
                 0, NULL, NULL);
}

static void check_answers(const struct test_session *session, const struct workload *workload,
                          const struct output *output)
{
    SESSION_CALL(session, clEnqueueReadBuffer, session->queue, output->buffer, CL_TRUE, 0,
                 workload->items * sizeof(cl_uint), output->copy, 0, NULL, NULL);
    for (cl_uint item = 0; item < workload->items; item++) {
        cl_uint answer = workload->answer(workload, item) + output->salt;
        if (output->copy[item] != answer)
            session_fail(session, TEST_WRONG_RESULT,
                         text_format(session->arena, "work-item %u gave %u, not %u", (unsigned)item,
                                     (unsigned)output->copy[item], (unsigned)answer));
    }
}

/* Returns the batch's time in seconds. It uses the host's clock, since some drivers' profiling
 * gives only zeros. */
static double time_batch(const struct test_session *session, struct workload *workload,
                         struct output *output)
{
    SET_ARGUMENT(session, workload->kernel, 0, cl_mem, output->buffer);
    SET_ARGUMENT(session, workload->kernel, 1, cl_uint, ++output->salt);
    if (!workload->fill)
        SET_ARGUMENT(session, workload->kernel, 2, cl_uint, workload->rounds);
    else if (workload->filled_items < workload->items)
        launch(session, workload->fill, (size_t)workload->items * READS_PER_ITEM * workload->lanes,
               workload->group);
    workload->filled_items = workload->items;
    SESSION_CALL(session, clFinish, session->queue);

    double start = helper_now_seconds();
    for (cl_uint i = 0; i < workload->launches; i++)
        launch(session, workload->kernel, workload->items, workload->group);
    SESSION_CALL(session, clFinish, session->queue);
    double seconds = helper_now_seconds() - start;
    check_answers(session, workload, output);
    return seconds;
}

static void double_the_work(struct workload *workload)
{
    if (workload->items * 2 <= workload->most_items)
        workload->items *= 2;
    else if (workload->rounds < workload->most_rounds)
        workload->rounds *= 2;
    else
        workload->launches *= 2;
}

/* Returns the best rate, in units of 10^9 a second. The work doubles until a batch is long enough
 * to time. A batch that is long only because the driver compiled something is followed by a short
 * one, so the work still grows. No launch comes near the timeout of a display's watchdog. */
static float best_rate(const struct test_session *session, struct workload *workload,
                       struct output *output)
{
    enum { LONG_ENOUGH_MS = 100, SAMPLES = 4 };
    double best = 0;
    workload->items = workload->group;
    workload->rounds = workload->launches = 1;
    for (int samples = 0; samples < SAMPLES;) {
        double seconds = time_batch(session, workload, output);
        if (seconds * 1000 < LONG_ENOUGH_MS) {
            double_the_work(workload);
            best = samples = 0;
            continue;
        }
        double work = (double)workload->work_per_lane * workload->lanes * workload->rounds *
                      workload->items * workload->launches;
        double rate = work / seconds / 1e9;
        best = rate > best ? rate : best;
        samples++;
    }
    return (float)best;
}

/* Returns the greatest power of two that is within both limits, and at least 1. */
static cl_uint power_of_two(uint64_t limit, cl_uint most)
{
    while (most > 1 && most > limit)
        most /= 2;
    return most;
}

/* All kernels use one work-group size, because PoCL compiles a kernel again for each size. */
static cl_uint group_size(struct test_session *session)
{
    size_t size;
    const size_t *item_limits = query_bytes(&session->query, CL_DEVICE_MAX_WORK_ITEM_SIZES, &size);
    cl_uint group = power_of_two(size >= sizeof(size_t) ? item_limits[0] : SIZE_MAX, 256);
    FOR_EACH (kernel, session->kernels) {
        size_t limit = 1;
        SESSION_CALL(session, clGetKernelWorkGroupInfo, *kernel, session->query.device,
                     CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
        group = power_of_two(limit, group);
    }
    return group;
}

/* The input must be larger than a cache, and small enough to fit beside other programs. */
static cl_uint data_size(struct query *query)
{
    enum { LEAST = 256 << 10, MOST = 512 << 20, SHARE_OF_MEMORY = 8 };
    cl_ulong memory, allocation;
    query_value(query, CL_DEVICE_GLOBAL_MEM_SIZE, &memory, sizeof memory);
    query_value(query, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &allocation, sizeof allocation);
    cl_uint size = power_of_two(memory / SHARE_OF_MEMORY, power_of_two(allocation, MOST));
    return size < LEAST ? LEAST : size;
}

static void build(struct test_session *session, struct workload *compute, struct workload *gather)
{
    cl_uint lanes =
        power_of_two(query_number(&session->query, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT), 16);
    compute->lanes = lanes;
    gather->lanes = lanes < 4 ? 4 : lanes; /* a GPU needs wide loads to keep its memory busy */
    /* A scalar is "float", not "float1": %.0u prints nothing for 0. */
    session_build(session, source,
                  text_format(session->arena,
                              "-DFLOATS=float%.0u -DFLOAT_LANES=%u -DUINTS=uint%u -DUINT_LANES=%u",
                              lanes > 1 ? lanes : 0, lanes, gather->lanes, gather->lanes));
    compute->kernel = session_kernel(session, "compute");
    gather->kernel = session_kernel(session, "gather");
    gather->fill = session_kernel(session, "fill");
    compute->group = gather->group = group_size(session);
}

struct test_reply measure_device(struct test_session *session)
{
    enum { ITEMS_PER_COMPUTE_UNIT = 16384 };
    struct workload compute = {.answer = compute_answer,
                               .most_rounds = 256,
                               .work_per_lane = CHAINS * STEPS_PER_ROUND * FLOPS_PER_STEP};
    struct workload gather = {.answer = gather_answer,
                              .most_rounds = 1,
                              .work_per_lane = READS_PER_ITEM * sizeof(cl_uint)};
    build(session, &compute, &gather);

    channel_enter_stage("making buffers");
    cl_uint size = data_size(&session->query);
    uint64_t units = query_number(&session->query, CL_DEVICE_MAX_COMPUTE_UNITS);
    gather.most_items = size / gather.work_per_lane / gather.lanes;
    compute.most_items = power_of_two(units * ITEMS_PER_COMPUTE_UNIT, gather.most_items);
    cl_mem data = session_buffer(session, size);
    struct output output = {session_buffer(session, gather.most_items * sizeof(cl_uint)),
                            .copy =
                                arena_alloc(session->arena, gather.most_items, sizeof(cl_uint))};

    struct test_reply reply = {.status = TEST_OK};
    channel_enter_stage("computing");
    SET_ARGUMENT(session, compute.kernel, 3, cl_float, 2.0F);
    SET_ARGUMENT(session, compute.kernel, 4, cl_float, 1.0F);
    SET_ARGUMENT(session, compute.kernel, 5, cl_float, 0.5F);
    reply.gflops = best_rate(session, &compute, &output);
    channel_enter_stage("reading memory");
    SET_ARGUMENT(session, gather.fill, 0, cl_mem, data);
    SET_ARGUMENT(session, gather.kernel, 2, cl_mem, data);
    reply.gb_per_s = best_rate(session, &gather, &output);
    return reply;
}
