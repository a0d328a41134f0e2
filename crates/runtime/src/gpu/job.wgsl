
// Calls the library for a pixel or a point.

struct Job {
    // The top left corner of the whole image, and the size of a pixel, in uv.
    corner: vec2f,
    pixel: vec2f,
    origin: vec2u,
    columns: u32,
    count: u32,
    z: f32,
    time: f32,
    test_trips: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<uniform> parameters: material_Params;

// Positions come from places in the whole image, so no pixel depends on the window or the tile.
fn pixel_position(offset: vec2u) -> vec3f {
    let centre = vec2f(job.origin + offset) + 0.5;
    return vec3f(job.corner + centre * job.pixel * vec2f(1.0, -1.0), job.z);
}

fn evaluate_at(position: vec3f) -> material_Output {
    let dx = vec3f(job.pixel.x, 0.0, 0.0);
    let dy = vec3f(0.0, job.pixel.y, 0.0);
    let at = material_Input(position.xy, position, vec3f(0.0, 0.0, 1.0), job.time, dx.xy, dy.xy, dx, dy);
    return material_evaluate(at, parameters);
}

// lavapipe ends every loop once a shader has made 65,535 trips in all, and reports nothing. After
// that it ends this one early too. The count is not a constant, so that it stays a loop.
fn loops_were_cut_short() -> bool {
    var trips = 0u;
    while trips < job.test_trips {
        trips++;
    }
    return trips != job.test_trips;
}
