/* A plain simulator: counts Dragon 7, scores actual wins, and prints their deviation by shoe. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const int TAGS[10] = {0, 0, 0, 0, -1, -1, -1, -1, 2, 2};

static uint32_t below(uint32_t bound) {
    static uint64_t state = 88172645463325252ULL;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return (state >> 32) * bound >> 32;
}

static int banker_draws(int total, int third) {
    if (third < 0) return total <= 5;
    return total <= 2 || (total == 3 && third != 8) || (total <= 6 && third >= 2 * total - 6 && third <= 7);
}

int main(int argc, char **argv) {
    long shoes = atol(argv[argc - 1]);
    int cards[416];
    double sum = 0, squares = 0;
    for (int at = 0; at < 416; at++) cards[at] = at % 13 < 10 ? at % 13 : 0;
    for (long shoe = 0; shoe < shoes; shoe++) {
        for (int at = 415; at > 0; at--) {
            int other = below(at + 1), card = cards[at];
            cards[at] = cards[other], cards[other] = card;
        }
        int at = 1 + (cards[0] ? cards[0] : 10), running = TAGS[cards[0]], unseen = 415, net = 0;
        for (int last = 0; !last;) {
            last = at >= 416 - 14;
            int start = at, third = -1, drew = 0;
            int player = (cards[at] + cards[at + 2]) % 10, banker = (cards[at + 1] + cards[at + 3]) % 10;
            at += 4;
            if (player < 8 && banker < 8) {
                if (player <= 5) third = cards[at++], player = (player + third) % 10;
                if ((drew = banker_draws(banker, third))) banker = (banker + cards[at++]) % 10;
            }
            if (running * 52 >= 4 * unseen) net += drew && banker == 7 && player < 7 ? 40 : -1;
            for (unseen -= at - start; start < at; start++) running += TAGS[cards[start]];
        }
        sum += net, squares += net * net;
    }
    printf("%f %f\n", sum / shoes, sqrt((squares - sum * sum / shoes) / shoes / (shoes - 1)));
}
