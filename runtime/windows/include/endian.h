#ifndef __SS_ENDIAN_H
#define __SS_ENDIAN_H

#include <stdint.h>

#define htobe16 __builtin_bswap16
#define be16toh __builtin_bswap16
#define htole16(x) ((uint16_t)(x))
#define le16toh(x) ((uint16_t)(x))
#define htobe32 __builtin_bswap32
#define be32toh __builtin_bswap32
#define htole32(x) ((uint32_t)(x))
#define le32toh(x) ((uint32_t)(x))
#define htobe64 __builtin_bswap64
#define be64toh __builtin_bswap64
#define htole64(x) ((uint64_t)(x))
#define le64toh(x) ((uint64_t)(x))

#endif
