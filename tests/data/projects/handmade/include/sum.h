#ifndef SUM_H
#define SUM_H
#define START 0
int sum(int count);
#endif
