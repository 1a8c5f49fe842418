// Looking things up in a recording. recorder.c makes one.
#include "sim/replay/recording.h"

const RecordedBlock *recorded_block(const RecordedLaunch *launch, uint64_t index) {
    size_t count = arrlenu(launch->blocks);
    if (index < count && launch->blocks[index].index == index) return &launch->blocks[index];
    for (size_t i = count; i-- > 0;)
        if (launch->blocks[i].index == index) return &launch->blocks[i];
    return NULL;
}

RecordedBarrier *recorded_barriers(const RecordedLaunch *launch, uint64_t block) {
    const RecordedBlock *recorded = recorded_block(launch, block);
    RecordedBarrier *barriers = NULL;
    if (!recorded) return NULL;
    for (size_t i = recorded->first_barrier; i < recorded->end_barrier; i++)
        if (launch->barriers[i].block == block) arrput(barriers, launch->barriers[i]);
    return barriers;
}

size_t recorded_turn(const Recording *recording, size_t launch, uint64_t moves) {
    const size_t *turns = recording->launches[launch].turns;
    size_t found = turns[0];
    for (ptrdiff_t i = 1; i < arrlen(turns) && recording->turns[turns[i]].started < moves; i++)
        found = turns[i];
    return found;
}

bool turn_follows_others(const Recording *recording, size_t index) {
    const Turn *turn = &recording->turns[index];
    return index == 0 || turn[-1].launch != turn->launch ||
           turn[-1].host_writes < turn->host_writes;
}

bool turn_wrote(const Turn *turn, uint32_t object) {
    for (ptrdiff_t i = 0; i < arrlen(turn->written); i++)
        if (turn->written[i] == object) return true;
    return false;
}

void recording_free(Recording *recording) {
    if (!recording) return;
    for (ptrdiff_t i = 0; i < arrlen(recording->launches); i++) {
        RecordedLaunch *launch = &recording->launches[i];
        for (ptrdiff_t j = 0; j < arrlen(launch->checkpoints); j++) {
            launch_free(launch->checkpoints[j].launch);
            snapshot_free(&recording->archive, &launch->checkpoints[j].memory);
        }
        arrfree(launch->checkpoints);
        arrfree(launch->blocks);
        arrfree(launch->barriers);
        arrfree(launch->turns);
    }
    for (ptrdiff_t i = 0; i < arrlen(recording->turns); i++) {
        snapshot_free(&recording->archive, &recording->turns[i].memory);
        arrfree(recording->turns[i].written);
    }
    snapshot_free(&recording->archive, &recording->archive.latest);
    arrfree(recording->launches);
    arrfree(recording->turns);
    arrfree(recording->host_writes);
    arrfree(recording->restored);
    sampler_free(recording->sampler);
    findings_free(&recording->findings);
    if (recording->stage) machine_free(recording->stage);
    if (recording->original) machine_free(recording->original);
    if (recording->session) session_free(recording->session);
    free(recording);
}
