package session

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim() { malloc_trim(0); }
#else
static void trim() {}
#endif
*/
import "C"

// ReturnFreedMemory hands what closed sessions have freed back to the system. glibc would keep it, in whichever of
// its many arenas a session happened to use, so a process that swaps models would grow until each arena had held them all.
func ReturnFreedMemory() { C.trim() }
