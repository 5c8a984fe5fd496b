#ifdef __cplusplus
extern "C"
#endif
unsigned sum_to(unsigned last);
