//@ param n = 400 in 1..4000
//@ in year: short[n] = 1 + i * 397 % 3999
//@ in shift: int[3] = i * 4 + 1
//@ out text: uchar[n * 24]
//@ run roman: roman<<<(n + 63) / 64, 64>>>(year, text, n)
struct Numeral { short value; char glyph[3]; };
__constant__ Numeral numerals[] = {{1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"},
    {50, "L"}, {40, "XL"}, {10, "X"}, {9, "IX"}, {5, "V"}, {4, "IV"}, {1, "I"}, {}};
__constant__ int shift[3];

struct Season { const char *name; const Season *next; };
__device__ const Season winter = {"winter", nullptr};
__device__ const Season autumn = {"fall", &winter};
__device__ const Season summer = {"summer", &autumn};

struct Caesar {
    unsigned char map[26];
    constexpr Caesar(int by) : map{} { for (int k = 0; k < 26; ++k) map[k] = 'a' + (k + by) % 26; }
};
__device__ const Caesar rot13(13);

struct Writer {
    unsigned char *at;
    __device__ void plain(const char *s) { while (*s) *at++ = *s++; }
    __device__ void secret(const char *s) { for (int k = 0; s[k]; ++k) *at++ = rot13.map[(s[k] - 'a' + shift[k % 3]) % 26]; }
};

__global__ void roman(const short *year, unsigned char *text, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    static const char gaps[] = " \t-/";
    unsigned char *line = text + 24 * i;
    Writer w{line};
    int left = year[i];
    for (const Numeral *d = numerals; d->value; ++d)
        for (; left >= d->value; left -= d->value) w.plain(d->glyph);
    *w.at++ = gaps[i & 3];
    const Season *s = &summer;
    for (int hops = i % 5; hops && s->next; --hops) s = s->next;
    void (Writer::*write)(const char *) = i & 1 ? &Writer::secret : &Writer::plain;
    (w.*write)(s->name);
    while (w.at - line < 24) *w.at++ = '.';
}
