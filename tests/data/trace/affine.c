/* Three affine loop nests; -DNEST=square, triangle or cube chooses one. */
int grid[8][8], row[8];

static void square(void) {
    for (int i = 0; i < 4; i++) {
        row[i] = i;
        for (int j = 0; j < 6; j += 2)
            grid[i][j] = row[i] + j;
    }
}

static void triangle(void) {
    for (int i = 0; i < 7; i++)
        for (int j = 0; j <= i; j++)
            grid[i][j] += grid[j][i];
}

static void cube(void) {
    for (int i = 1; i < 4; i++)
        for (int j = 5; j > 1; j--) {
            for (int k = i; k < 5; k++)
                grid[i][j] += grid[k][j];
            if (j > i)
                row[j] = grid[i][j];
        }
}

int main(void) {
    NEST();
    return 0;
}
