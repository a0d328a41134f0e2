// The shaders around a material's library. One program draws it lit, flat or as raw numbers, so an
// edit costs one compile.

/** How a program colours its pixels. */
export const Mode = { lit: 0, color: 1, data: 2, raw: 3 };

export const VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 tangent;
layout(location = 3) in vec2 uv;
uniform mat4 camera;
out vec3 surface_position, surface_normal, surface_tangent;
out vec2 surface_uv;

void main() {
    surface_position = position;
    surface_normal = normal;
    surface_tangent = tangent;
    surface_uv = uv;
    gl_Position = camera * vec4(position, 1.0);
}`;

// GGX with Hammon's fit of the Smith term, Karis's fit of the split-sum environment term, and a
// studio that turns with the camera.
const LIGHTING = `
struct Surface { vec3 color; vec3 normal; vec3 emissive; float roughness; float metalness; float ao; };

vec3 studio(vec3 direction, float blur) {
    float soft = 0.04 + blur;
    vec3 sky = mix(vec3(0.10, 0.09, 0.085), vec3(0.46, 0.50, 0.57), smoothstep(-soft, soft, direction.y + 0.1));
    float box = smoothstep(0.9 - soft, 0.9 + soft * 0.1, dot(direction, normalize(vec3(-0.6, 0.6, 0.5))));
    return sky + box * mix(2.2, 0.25, sqrt(blur));
}

vec3 lamp(Surface s, vec3 diffuse, vec3 f0, vec3 v, vec3 l) {
    vec3 h = normalize(v + l);
    float nl = max(dot(s.normal, l), 0.0), nv = max(dot(s.normal, v), 1e-3), nh = max(dot(s.normal, h), 0.0);
    float alpha = max(s.roughness * s.roughness, 0.01);
    float lobe = alpha / (nh * nh * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    vec3 fresnel = mix(f0, vec3(1.0), pow(1.0 - clamp(dot(v, h), 0.0, 1.0), 5.0));
    return (diffuse + fresnel * lobe * lobe * visibility) * nl;
}

vec3 light(Surface s, vec3 v) {
    vec3 diffuse = s.color * (1.0 - s.metalness), f0 = mix(vec3(0.04), s.color, s.metalness);
    vec4 r = s.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 split = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * max(dot(s.normal, v), 0.0))) * r.x + r.y) + r.zw;
    vec3 ambient = 0.6 * diffuse * studio(s.normal, 1.0)
        + (f0 * split.x + split.y) * studio(reflect(-v, s.normal), s.roughness * s.roughness);
    vec3 sum = ambient * s.ao + s.emissive
        + vec3(0.85, 0.81, 0.75) * lamp(s, diffuse, f0, v, normalize(vec3(-0.6, 0.6, 0.5)))
        + vec3(0.16, 0.19, 0.24) * lamp(s, diffuse, f0, v, normalize(vec3(0.9, 0.1, -0.1)));
    // Highlights roll off, and everything darker keeps its colour.
    vec3 over = max(sum - 0.75, 0.0);
    return sum - over + 0.25 * over / (over + 0.25);
}

vec3 to_srgb(vec3 x) {
    x = clamp(x, 0.0, 1.0);
    return mix(12.92 * x, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
}`;

/** @param {import("./api.js").Library} library */
export function fragment({ source, prefix, outputs, normal_space, atlas }) {
  /** @type {(name: string, components: number, otherwise: string) => string} */
  const read = (name, components, otherwise) => {
    const output = outputs.find((own) => own.name === name && own.components === components);
    return output ? `result.${output.identifier}` : otherwise;
  };
  const cases = outputs.map(({ identifier, components }, index) => {
    const x = `result.${identifier}`;
    const value = [`vec4(vec3(${x}), 1.0)`, `vec4(${x}, 0.0, 1.0)`, `vec4(${x}, 1.0)`, x][components - 1];
    return `if (channel == ${index}) value = ${value};`;
  });
  const frame = normal_space === "object" ? "" : "mat3(t, cross(n, t), n) * ";
  const normal = normal_space ? frame + read("normal", 3, "vec3(0.0, 0.0, 1.0)") : "n";
  return `#version 300 es
${atlas ? `uniform highp sampler2D ${atlas.identifier};` : ""}
${source}
${LIGHTING}

layout(std140) uniform Params { ${prefix}_Params params; };
uniform int mode, channel;
uniform float time, pixel;
uniform vec2 origin, range;
uniform bool is_tiled;
uniform mat3 to_view;
uniform vec3 eye;
in vec3 surface_position, surface_normal, surface_tangent;
in vec2 surface_uv;
out vec4 fragment;

void main() {
    vec3 n = normalize(surface_normal), t = normalize(surface_tangent);
    ${prefix}_Input at = ${prefix}_Input(surface_uv, surface_position, n, time,
        dFdx(surface_uv), dFdy(surface_uv), dFdx(surface_position), dFdy(surface_position));
    if (mode != ${Mode.lit}) {
        vec2 uv = origin + gl_FragCoord.xy * pixel;
        if (is_tiled && any(greaterThan(abs(uv - 1.0), vec2(1.0)))) discard;
        if (is_tiled) uv = fract(uv);
        vec3 dx = vec3(pixel, 0.0, 0.0), dy = vec3(0.0, pixel, 0.0);
        at = ${prefix}_Input(uv, vec3(uv, 0.0), n, time, dx.xy, dy.xy, dx, dy);
    }
    ${prefix}_Output result = ${prefix}_evaluate(at, params);
    vec4 value = vec4(0.0);
    ${cases.join("\n    ")}

    if (mode == ${Mode.lit}) {
        Surface surface = Surface(
            max(${read("color", 3, "vec3(0.5)")}, 0.0),
            to_view * normalize(${normal}) * (gl_FrontFacing ? 1.0 : -1.0),
            ${read("emissive", 3, "vec3(0.0)")},
            clamp(${read("roughness", 1, "0.7")}, 0.0, 1.0),
            clamp(${read("metalness", 1, "0.0")}, 0.0, 1.0),
            ${read("ao", 1, "1.0")});
        vec3 lit = to_srgb(light(surface, to_view * normalize(eye - surface_position)));
        fragment = vec4(lit, 1.0) * clamp(${read("alpha", 1, "1.0")}, 0.0, 1.0);
    } else if (mode == ${Mode.raw}) {
        fragment = value;
    } else {
        fragment = vec4(mode == ${Mode.color} ? to_srgb(value.rgb) : (value.rgb - range.x) / (range.y - range.x), 1.0);
    }
}`;
}
