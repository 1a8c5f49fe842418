// Marks a typed prediction. lessons/site/marking.js does the same for the web pages, and
// tests/course/predictions.txt holds both to one list of cases.
#ifndef LESSONS_COURSE_MARKING_H
#define LESSONS_COURSE_MARKING_H

#include <stdbool.h>

// Whether the text is nothing but numbers and `?`s.
bool answer_is_values(const char *answer);

// A value is compared as a value: "1,128", "0x468" and "counter = 1128" all say 1128, and "garbage"
// says `?`. An answer in words is right if the prediction has those words.
bool prediction_is_right(const char *prediction, const char *answer);

#endif
