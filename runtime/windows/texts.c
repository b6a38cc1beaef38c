// Linux's functions for texts and lines.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char* strndup(const char* text, size_t most) {
    const size_t length = strnlen(text, most);
    char* own = calloc(length + 1, 1);
    return own ? memcpy(own, text, length) : NULL;
}

char* strcasestr(const char* text, const char* part) {
    for (; strncasecmp(text, part, strlen(part)) != 0; ++text) {
        if (!*text) {
            return NULL;
        }
    }
    return (char*)text;
}

char* strsep(char** rest, const char* separators) {
    char* const word = *rest;
    if (word && (*rest = strpbrk(word, separators))) {
        *(*rest)++ = '\0';
    }
    return word;
}

long long getdelim(char** line, size_t* room, int end, FILE* file) {
    size_t length = 0;
    *room = *line ? *room : 0;
    for (int letter = EOF; letter != end && (letter = fgetc(file)) != EOF;) {
        if (length + 2 > *room) {
            char* longer = realloc(*line, 2 * length + 120);
            if (!longer) {
                return -1;
            }
            *line = longer;
            *room = 2 * length + 120;
        }
        (*line)[length++] = (char)letter;
        (*line)[length] = '\0';
    }
    return length > 0 ? (long long)length : -1;
}

long long getline(char** line, size_t* room, FILE* file) {
    return getdelim(line, room, '\n', file);
}
