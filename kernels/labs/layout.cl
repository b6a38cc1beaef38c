// There are `length` records of `fields` floats each. Every kernel adds 1 to the first `used`
// fields of every record, with one work-item per record. They differ only in where a field is
// stored.

//@ param length = DEVICE_IS_CPU ? 1 << 20 : DEVICE_ARRAY_BYTES / 32 in 1..2^28
//@ param fields = 8 in 1..32
//@ param used = 1 in 1..32 upto fields
//@ inout data: float[(variant == aosoa ? (length + 31) / 32 * 32 : length) * fields]
//@ run aos: aos<<<(length + 255) / 256, 256>>>(data, length, fields, used)
//@ run soa: soa<<<(length + 255) / 256, 256>>>(data, length, fields, used)
//@ run aosoa: aosoa<<<(length + 255) / 256, 256>>>(data, length, fields, used)

// An array of structures keeps the fields of one record together: x y z, x y z, x y z.
kernel void aos(global float* data, long length, int fields, int used) {
    const long record = get_global_id(0);
    if (record >= length) return;
    for (int field = 0; field < used; ++field) data[record * fields + field] += 1;
}

// A structure of arrays keeps each field of all records together: x x x, y y y, z z z.
kernel void soa(global float* data, long length, int fields, int used) {
    const long record = get_global_id(0);
    if (record >= length) return;
    for (int field = 0; field < used; ++field) data[field * length + record] += 1;
}

// An array of structures of arrays does that within each block of 32 records.
kernel void aosoa(global float* data, long length, int fields, int used) {
    const long record = get_global_id(0), block = record / 32, lane = record % 32;
    if (record >= length) return;
    for (int field = 0; field < used; ++field) data[(block * fields + field) * 32 + lane] += 1;
}

//@ expect data = data[i] + (variant == aos ? i % fields < used : variant == soa ? i < used * length
//@     : i / 32 % fields < used && i / (32 * fields) * 32 + i % 32 < length)
//@ bytes 8 * length * used
//@ steps 4 * length * fields
//@ sweep used = 1,2,3,4,6,8 by variant
//@ title Data layout
//@ summary Updates some fields of every record, as an array of structures or a structure of arrays.
//@ counted each field that is used is read once and written once (8 × length × used).
//@ about length: Length | records | How many records there are.
//@ about fields: Fields | floats per record | How many fields each record has.
//@ about used: Fields used | How many fields of each record are updated.
//@ about variant: Variant | "aos" is an array of structures, and "soa" a structure of arrays.
//@     "aosoa" is a structure of arrays within each block of 32 records.
//@ guide Memory is moved in sectors of 32 bytes. With "aos", a sector holds 8 fields of one record,
//@     so the unused fields are moved too. With "soa", it holds the same field of 8 records, and
//@     nothing is wasted. On an H100, "soa" is about 6 times as fast when one field of 8 is used.
//@ guide
//@ guide "aos" stays slower even when every field is used, by about 2.4 times, because each store
//@     fills only a part of many sectors. "aosoa" is coalesced like "soa", and about as fast. It
//@     also keeps the fields of one record near each other, which helps when many are used.
//@ cpu A core works through one record after another, so "aos" is good on a CPU when most fields
//@     are used. "soa" is better when few are.

// ---- For the tests and the recordings.
//@ small length = 67; fields = 5; used = 3
//@ record length = 2^20; used = 1,8
//@ record fields = 2,4; used = 1,2
