#ifndef __SS_NETINET_IN_H
#define __SS_NETINET_IN_H

// For files such as those of MNIST. There are no sockets.
#include <endian.h>

#define htons htobe16
#define ntohs be16toh
#define htonl htobe32
#define ntohl be32toh

#endif
