/* Why something cannot be measured is said in English inside the program, where gettext would touch
 * the locale, and in its files. vmon and the readers look the text up in the catalogue. A text that
 * is reworded shows in English when an older file has it. */
#pragma once

#ifndef N_
#define N_(text) (text)
#endif
