//! Cube-map and lighting arithmetic, which compute kernels may also use.

use super::format::Float;

/// A direction's place on a cube map.
pub(crate) struct CubePoint {
    pub face: f32,
    pub s: f32,
    pub t: f32,
    /// The coordinate of the major axis.
    pub major: f32,
}

/// Whatever MODE says, denormals are compared as zeros, and `s` and `t` keep them.
pub(crate) fn cube(x: f32, y: f32, z: f32) -> CubePoint {
    let [fx, fy, fz] = [x, y, z].map(f32::flushed);
    let (face, s, t, major) = if fz.abs() >= fx.abs() && fz.abs() >= fy.abs() {
        if fz < 0.0 { (5.0, -x, -y, fz) } else { (4.0, x, -y, fz) }
    } else if fy.abs() >= fx.abs() {
        if fy < 0.0 { (3.0, x, -z, fy) } else { (2.0, x, z, fy) }
    } else if fx < 0.0 {
        (1.0, z, -y, fx)
    } else {
        (0.0, -z, -y, fx)
    };
    CubePoint { face, s, t, major }
}

/// Whether `v_mullit_f32` gives the most negative float rather than a product.
pub(crate) fn is_unlit(b: f32, c: f32) -> bool {
    b <= f32::MIN || b.is_nan() || c <= 0.0 || c.is_nan()
}
