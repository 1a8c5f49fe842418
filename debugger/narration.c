// One sentence on what has just happened, made from what the threads did.
#include "debugger/narration.h"

#include "debugger/labels.h"
#include "debugger/sentence.h"

static bool phase_used(const Scene *scene, const Array *array, bool writes) {
    for (ptrdiff_t i = arrlen(scene->touches) - 1; i >= 0; i--) {
        const Touch *touch = &scene->touches[i];
        if (touch->move <= scene->phase_start) break;
        if ((writes ? touch_writes(touch) : touch_reads(touch)) &&
            touch->block == scene->position.block &&
            array_contains(array, touch->object, touch->offset))
            return true;
    }
    return false;
}

static void add_uses(const Scene *scene, const Array *arrays, bool reads, bool writes,
                     Sentence *sentence) {
    for (const Array *array = arrays; array < END_OF(arrays); array++)
        if (phase_used(scene, array, false) == reads && phase_used(scene, array, true) == writes)
            sentence_add(sentence,
                         !writes ? "read"
                         : reads ? "updated"
                                 : "wrote",
                         "%s", array->name.text);
}

static void tell_of_phase(const Scene *scene, char **text) {
    static const bool USES[][2] = {{true, false}, {true, true}, {false, true}};
    Sentence sentence = {0};
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        add_uses(scene, scene->shared, USES[i][0], USES[i][1], &sentence);
        add_uses(scene, scene->buffers, USES[i][0], USES[i][1], &sentence);
    }
    if (sentence.count == 0) return;
    append_text(text, " %s",
                scene->barriers_reached > scene->at_barrier ? "Since the last barrier, its threads"
                                                            : "Its threads");
    append_sentence(text, &sentence);
}

static void tell_of_start(const Debugger *debugger, char **text) {
    const Scene *scene = &debugger->scene;
    append_text(text, "Block %s of %s is about to start: %s in %s.",
                position_label(scene->recorded->config.grid, scene->position.block).text,
                kernel_label(scene->kernel).text, amount(scene->block->thread_count, "thread").text,
                amount(scene->block->warp_count, "warp").text);
}

static void tell_of_end(const Scene *scene, char **text) {
    Label block = position_label(scene->recorded->config.grid, scene->position.block);
    if (!recorded_block(scene->recorded, scene->position.block)->finished)
        append_text(text, "Block %s got no further: %s.", block.text,
                    scene->recorded->state == LAUNCH_FAILED ? "an error ended the launch"
                                                            : "the run ends here");
    else if (scene->position.moves < scene->recorded->moves)
        append_text(text, "Block %s has finished.", block.text);
    else
        append_text(text, "Block %s has finished, and with it %s.", block.text,
                    kernel_label(scene->kernel).text);
}

void tell_of_cursor(const Debugger *debugger, char **text) {
    const Scene *scene = &debugger->scene;
    const Cursor *cursor = &debugger->cursor;
    if (cursor->kind == CURSOR_CELL) {
        const Array *array = &cursor->array;
        append_text(text, "[%s = %s", array_cell_name(array, cursor->index).text,
                    value_label_in(scene->launch, scene_cell(scene, array, cursor->index)).text);
        uint64_t width = array->width ? matrix_width(array) : 0;
        if (width)
            append_text(text, ", row %" PRIu64 ", column %s", cursor->index / width,
                        matrix_column_name(array, cursor->index % width).text);
        append_text(text, "] ");
    } else if (cursor->kind == CURSOR_THREAD) {
        unsigned thread = (unsigned)cursor->index, warp_size = scene->machine->options.warp_size;
        const Block *block = scene_block_of(scene, thread);
        append_text(text, "[thread %s: ", thread_label(scene, thread).text);
        if (cursor->expression) {
            Answer answer = expression_value(viewpoint_of(debugger, thread),
                                             debugger->expressions[cursor->expression - 1].text);
            append_text(text, "%s] ", (answer.error.text[0] ? answer.error : answer.text).text);
        } else if (cursor->variable && variable_is_shown(scene, thread, cursor->variable))
            append_text(text, "%s] ",
                        value_label_in(scene->launch,
                                       variable_cell(block, thread, cursor->variable, cursor->part))
                            .text);
        else
            append_text(text, "warp %u, lane %u, line %d] ", thread / warp_size, thread % warp_size,
                        scene_place(scene, thread_pc(block, thread)).line);
    }
}

void tell_of_moment(const Debugger *debugger, char **text) {
    const Scene *scene = &debugger->scene;
    if (scene->position.at_start) {
        tell_of_start(debugger, text);
    } else if (scene->has_move && (debugger->by_thread || !(scene->at_barrier || scene->at_end))) {
        const Recording *recording = debugger->recording;
        size_t turn = recorded_turn(recording, scene->position.launch, scene->position.moves);
        uint64_t started = recording->turns[turn].started;
        if (started > 0 && started >= scene->line_start && turn_follows_others(recording, turn))
            append_text(text, "The host or another kernel has just written (see view 5). ");
        tell_of_step(debugger, text);
    } else if (scene->at_barrier) {
        append_text(text, "The block has met at barrier %zu of %zu, on line %d.",
                    scene->barriers_reached, arrlenu(scene->barriers),
                    current_place(debugger).line);
        tell_of_phase(scene, text);
    } else {
        tell_of_end(scene, text);
        tell_of_phase(scene, text);
    }
}
