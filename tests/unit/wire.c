#include "fixtures.h"

#include "probe/environment.h"
#include "probe/reply.h"

/* Every field differs from zero, and from every other. */
static struct facts sample(struct arena *arena)
{
    struct facts facts = {DRIVER_WORKS, "reason", "soname", .load_ms = 11};
    struct platform *platform = LIST_ADD(arena, facts.platforms);
    *platform = (struct platform){"platform", "vendor", "version", .suffix = "suffix"};
    *LIST_ADD(arena, platform->devices) = (struct device){"device",
                                                          "board",
                                                          "driver",
                                                          1,
                                                          2,
                                                          3,
                                                          true,
                                                          true,
                                                          true,
                                                          {true, 4, 5, 6, 7, true},
                                                          .uuid = {8, [UUID_SIZE - 1] = 9},
                                                          .luid = {12, [LUID_SIZE - 1] = 13},
                                                          .vendor = "maker",
                                                          .extensions = "extensions",
                                                          .memory_bytes = UINT64_C(14) << 32,
                                                          .double_precision = true};
    return facts;
}

TEST(facts_survive_the_wire)
{
    struct facts written = sample(arena), read = {0};
    struct buffer bytes = wire_encode(arena, &written);
    bool whole = wire_decode(arena, bytes.bytes, bytes.size, &read) && read.platforms.count == 1 &&
                 read.platforms.items->devices.count == 1;
    CHECK(whole);
    if (!whole)
        return;
    const struct platform *p = read.platforms.items;
    const struct device *d = p->devices.items;
    CHECK(read.status == DRIVER_WORKS && read.load_ms == 11);
    CHECK_TEXT(text_format(arena, "%s %s", read.reason, read.soname), "reason soname");
    CHECK_TEXT(text_format(arena, "%s %s %s %s", p->name, p->vendor, p->version, p->suffix),
               "platform vendor version suffix");
    CHECK_TEXT(text_format(arena, "%s %s %s", d->name, d->board_name, d->driver_version),
               "device board driver");
    CHECK_TEXT(text_format(arena, "%s %s", d->vendor, d->extensions), "maker extensions");
    CHECK(d->memory_bytes == UINT64_C(14) << 32 && d->double_precision);
    CHECK(d->type == 1 && d->vendor_id == 2 && d->device_id == 3);
    CHECK(d->unified_memory && d->available && d->outside_type_all && d->pci.known &&
          d->pci.lacks_domain);
    CHECK_TEXT(pci_address_text(arena, &d->pci), "0004:05:06.7");
    CHECK(d->uuid[0] == 8 && d->uuid[UUID_SIZE - 1] == 9 && d->luid[0] == 12 &&
          d->luid[LUID_SIZE - 1] == 13);
}

TEST(too_few_or_too_many_bytes_are_refused)
{
    struct facts written = sample(arena), read;
    struct buffer bytes = wire_encode(arena, &written);
    CHECK(!wire_decode(arena, bytes.bytes, bytes.size + 1, &read));
    for (size_t i = 0; i < bytes.size; i++)
        CHECK(!wire_decode(arena, bytes.bytes, i, &read));
}

TEST(a_reply_may_come_a_byte_at_a_time)
{
    static const char bytes[] = REPLY_GREETING "S\1\0x"
                                               "V\2\0HI"
                                               "B\1\0p"
                                               "S\1\0y"
                                               "B\1\0q"
                                               "E\0\0";
    struct reply reply = {0}, other = {0};
    for (size_t i = 0; i < sizeof bytes - 1; i++) {
        CHECK(!reply.complete && !reply.malformed);
        reply_add(arena, &reply, bytes + i, 1);
    }
    CHECK(reply.complete && reply.variables.count == 1);
    CHECK_TEXT(text_format(arena, "%s %s %s", reply.stage, text_join(arena, reply.variables, ""),
                           reply.body.bytes),
               "y HI pq");
    reply_add(arena, &other, bytes + 1, sizeof bytes - 2);
    CHECK(other.malformed && !other.stage);
}

static uint64_t stamp(struct arena *arena, const char *variables)
{
    return environment_stamp(arena, text_split(arena, variables, " "),
                             text_split(arena, "A B CLSHIM_HIDE LD_LIBRARY_PATH LD_PRELOAD", " "),
                             "/own/libOpenCL.so.1");
}

TEST(what_the_driver_reads_counts_but_not_its_order)
{
    CHECK(stamp(arena, "A=1 B=2") == stamp(arena, "B=2 PATH=/ A=1 AB=3 a=4 CLSHIM_HIDE=cpu"));
    CHECK(stamp(arena, "A=1 B=2") != stamp(arena, "A=2 B=1"));
    CHECK(stamp(arena, "A=1") != stamp(arena, "A=1 B="));
}

TEST(the_linkers_variables_count_but_not_our_own_part)
{
    CHECK(stamp(arena, "") ==
          stamp(arena, "LD_LIBRARY_PATH=/own LD_PRELOAD=/own/libOpenCL.so.1:clshim-dlopen.so"));
    CHECK(stamp(arena, "LD_LIBRARY_PATH=/x") == stamp(arena, "LD_LIBRARY_PATH=/own:/x"));
    CHECK(stamp(arena, "") != stamp(arena, "LD_LIBRARY_PATH=/owner"));
    CHECK(stamp(arena, "") != stamp(arena, "LD_PRELOAD=/own/other.so"));
    CHECK(stamp(arena, "LD_PRELOAD=/x") != stamp(arena, "LD_LIBRARY_PATH=/x"));
}
